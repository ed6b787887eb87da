"""Terminals, and the dev servers that they and the agent's jobs have started."""

from contextlib import suppress
from typing import Any

import simple_websocket
from flask import Blueprint
from flask_sock import Sock

from webide.conversation.project import Project
from webide.core.errors import NotFound
from webide.web.terminal_socket import TerminalSocket


def register(api: Blueprint, project: Project) -> None:
    terminals = project.terminals

    @api.get("/terminals")
    def list_terminals() -> Any:
        return {"terminals": [{"id": each.id, "name": each.name} for each in terminals.all()]}

    @api.post("/terminals")
    def open_terminal() -> Any:
        project.trust.require("open a terminal")  # A shell's prompt alone may run git in it.
        return {"id": terminals.open().id}

    @api.post("/terminals/<id>/close")
    def close_terminal(id: str) -> Any:
        terminals.get(id).close()
        return {}

    def socket(connection: simple_websocket.Server, id: str) -> None:
        with suppress(NotFound):
            TerminalSocket(connection, terminals.get(id)).serve()

    Sock().route("/terminals/<id>/socket", bp=api)(socket)

    @api.get("/servers")
    def servers() -> Any:
        typed = {address: None for each in terminals.all() for address in each.addresses()}
        found = typed | project.jobs.addresses()
        return {"servers": [{"address": address, "job": job} for address, job in found.items()]}
