"""What each of the preview's origins stands for. Only the IDE can make one."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from threading import Lock

from webide.conversation.project import Project
from webide.web.access import Access

PORTS_SECONDS = 1.0  # A page asks for hundreds of modules, and each look reads every process.
MAX_REMEMBERED = 200


@dataclass
class Folder:
    root: str
    # Addresses that a page's own router went to, each with that page.
    routes: dict[str, str] = field(default_factory=dict)


@dataclass
class DevServer:
    port: int
    # Pages and scripts as they were sent, in which an error's line is counted.
    served: dict[str, str] = field(default_factory=dict)


def remember(texts: dict[str, str], key: str, text: str) -> None:
    texts.pop(key, None)
    texts[key] = text
    for oldest in list(texts)[:-MAX_REMEMBERED]:
        texts.pop(oldest, None)


class Sites:
    def __init__(self, project: Project, access: Access) -> None:
        self._project = project
        self._access = access
        self._by_origin: dict[str, Folder | DevServer] = {}
        self._ports: Mapping[int, str] = {}
        self._looked = 0.0
        self._looking = Lock()
        self.folder("")

    def at(self, origin: str) -> Folder | DevServer | None:
        return self._by_origin.get(origin)

    def folder(self, root: str) -> tuple[str, Folder]:
        origin = self._access.site_origin(f"folder:{root}" if root else "")
        site = self._by_origin.setdefault(origin, Folder(root))
        assert isinstance(site, Folder)
        return origin, site

    def dev_server(self, port: int) -> tuple[str, DevServer]:
        origin = self._access.site_origin(f"port:{port}")
        site = self._by_origin.setdefault(origin, DevServer(port))
        assert isinstance(site, DevServer)
        return origin, site

    def own_host(self, port: int) -> str | None:
        """The loopback address on which one of the project's jobs or terminals has this port."""
        with self._looking:
            if port not in self._ports or time.monotonic() - self._looked > PORTS_SECONDS:
                self._ports, self._looked = self._project.own_ports(), time.monotonic()
            return self._ports.get(port)
