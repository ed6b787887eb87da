"""Moves, deletions and replacements across files: their Undo, their modes and their verdict."""

import random

import pytest

from tests.support.replies import call, edit, say, write
from tests.support.trees import everything_in
from webide.conversation.review import Review

PICTURE = b"\x89PNG\0\1\2"
SHOP = {
    "prices.py": "def total(n):\n    return 2 * n\n",
    "cart.py": "from prices import total\n\nSUM = total(2)\n",
    "test_prices.py": "from prices import total\n\n\ndef test_total():\n    assert total(1) == 2\n",
}


def plant(agent, files):
    for path, text in files.items():
        agent.plant(path, text)


def plant_every_kind(agent):
    plant(
        agent, {"pkg/a.txt": "\ufeffold\r\nend", "pkg/deep/b.txt": "old\n", "pkg/.env": "K=old\n"}
    )
    plant(agent, {"pkg/node_modules/x/i.txt": "old\n", "top.txt": "old top\n"})
    (agent.root / "pkg/logo.png").write_bytes(PICTURE)
    (agent.root / "pkg/empty").mkdir()
    (agent.root / "pkg/link").symlink_to("a.txt")
    (agent.root / "pkg/a.txt").chmod(0o755)
    return everything_in(agent.root)


def set_undone(run, undone):
    review = Review(run.runner, run.project.workspace)
    return review.set_undone(run.runner.conversation.turns.latest.id, undone)


@pytest.mark.parametrize(
    "calls",
    [
        [call("move_file pkg -> lib/new pkg")],
        [call("delete_file pkg")],
        [edit("pkg/a.txt", "old", "new"), call("move_file pkg lib"), call("delete_file lib/deep")],
        [call("move_file pkg/logo.png -> x/"), write("pkg/logo.png", "text\n")],
        [call("delete_file top.txt"), call("move_file pkg/deep/b.txt -> top.txt")],
        [
            call("move_file pkg/logo.png -> a.png"),
            call("move_file a.png b.png"),
            call("delete_file b.png"),
        ],
        [call('replace_in_files "old" "new"'), call("move_file pkg/link -> pkg/deep")],
    ],
)
def test_undo_restores_every_byte_after_a_restart_and_redo_does_it_again(agent, calls):
    before = plant_every_kind(agent)
    run = agent(*calls, say("Done."))
    report = run.ask()
    assert (report.status, report.failures) == ("done", ())
    after = everything_in(agent.root)
    assert after != before
    run.close()
    run = agent()
    for undone, expected in ((True, before), (False, after), (True, before)):
        assert set_undone(run, undone) == []
        assert everything_in(agent.root) == expected


@pytest.mark.parametrize("seed", range(8))
def test_undo_restores_every_byte_after_any_calls(agent, seed):
    before, pick = plant_every_kind(agent), random.Random(seed)

    def any_call(request):
        path = pick.choice(sorted(everything_in(agent.root, ["node_modules", ".env"])) or ["x"])
        to = pick.choice(["", "lib/", "lib/in/", "pkg/"]) + f"n{pick.randrange(10**6)}"
        moves = [call(f"move_file {path} -> {to}")] * 3
        return pick.choice([*moves, call(f"delete_file {path}"), write(f"{to}.txt", "old\n")])

    run = agent(*[any_call] * 5, call('replace_in_files "old" "new"'), say("Done."))
    run.ask()
    assert set_undone(run, True) == []
    assert everything_in(agent.root, ["lib"]) == before
    assert not any(content for content in everything_in(agent.root / "lib").values())


def test_a_deleted_folder_is_one_deleted_item_and_the_report_names_its_files(agent):
    plant_every_kind(agent)
    run = agent(call("delete_file pkg"), call("move_file top.txt -> end.txt"), say("Done."))
    report = run.ask()
    assert [(item.path, item.kind) for item in run.runner.trash.items()] == [("pkg", "folder")]
    assert {"pkg/a.txt", "pkg/logo.png", "top.txt"} <= set(report.removed)
    assert set(report.files) - set(report.removed) == {"end.txt"}


def test_undo_overwrites_nothing_that_has_taken_a_name_and_loses_no_file(agent):
    plant_every_kind(agent)
    run = agent(call("move_file top.txt -> b.txt"), call("delete_file pkg/logo.png"), say("Done."))
    run.ask()
    plant(agent, {"top.txt": "mine\n", "pkg/logo.png": "mine\n"})
    assert len(set_undone(run, True)) == 2
    assert (run.text("top.txt"), run.text("pkg/logo.png")) == ("mine\n", "mine\n")
    assert {item.path for item in run.runner.trash.items()} == {"b.txt", "pkg/logo.png"}


@pytest.mark.parametrize("mode", ["plan", "ask"])
def test_nothing_changes_in_plan_mode_or_when_the_user_declines(agent, mode):
    before = plant_every_kind(agent)
    lines = ["move_file pkg -> lib", "delete_file pkg", 'replace_in_files "old" "new" top.txt']
    run = agent(*map(call, lines), say("No."))
    run.runner.send("Go.", mode=mode)
    run.finish()
    assert everything_in(agent.root) == before
    asked = [(card.approval.subject, card.approval.reason) for card in run.cards("approval")]
    if mode == "ask":
        assert [subject for subject, _ in asked] == ["Move pkg to lib", "Delete pkg", "top.txt"]
        assert "+new top" in asked[2][1]


@pytest.mark.parametrize(
    ("calls", "fault"),
    [
        (["delete_file prices.py", "delete_file cart.py"], "test_total passed before"),
        (["move_file prices.py costs.py", 'replace_in_files "prices" "costs" test_*'], "cart.py"),
        (['replace_in_files "2 * n" "3 * n"'], "test_total passed before"),
    ],
)
def test_a_run_that_breaks_something_this_way_is_not_done(agent, calls, fault):
    plant(agent, SHOP)
    report = agent(*map(call, calls), say("Done."), effort="quick").ask()
    assert report.status == "incomplete" and fault in report.problems[0].message


def test_a_test_that_needed_a_deleted_picture_is_not_taken_for_an_old_failure(agent):
    agent.plant("test_it.py", "def test_it():\n    open('logo.png')\n")
    agent.plant("a.py", "A = 1\n")
    (agent.root / "logo.png").write_bytes(PICTURE)
    report = agent(call("delete_file logo.png"), say("Done."), effort="quick").ask()
    assert report.status == "incomplete" and "test_it" in report.problems[0].message


def test_a_folder_that_is_emptied_and_then_deleted_is_checked_and_undone(agent):
    agent.plant("old/a.py", "A = 1\n")
    before = everything_in(agent.root)
    run = agent(call("move_file old/a.py ."), call("delete_file old"), say("Done."))
    assert (run.ask().checks[0], set_undone(run, True)) == ("Loaded a.py.", [])
    assert everything_in(agent.root) == before


def test_an_unchanged_page_that_has_lost_its_picture_is_reported(agent):
    agent.plant("index.html", '<!doctype html><h1>Hi</h1><img src="logo.png" alt="Logo">\n')
    (agent.root / "logo.png").write_bytes(PICTURE)
    report = agent(call("move_file logo.png img/"), say("Done."), render_pages=True).ask()
    assert [(each.path, each.kind) for each in report.problems] == [("index.html", "missing_asset")]


def test_a_moved_file_is_not_blamed_for_the_faults_that_it_had(agent):
    agent.plant("old.py", "import absent_module\nA = missing\n")
    calls = call("move_file old.py new.py"), call("replace_in_files A B")
    report = agent(*calls, say("Done."), effort="quick").ask()
    assert (report.status, report.problems, report.verified) == ("done", (), False)
    assert "may still need old.py" in report.checks[-1]
