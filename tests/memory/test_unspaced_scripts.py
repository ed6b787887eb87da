import json
from contextlib import closing

import pytest

from tests.support.decisions import PATH
from webide.memory.code_index import FILE_NAME, MIGRATIONS, CodeIndex
from webide.memory.fulltext import ranked
from webide.store.database import Database

TEXTS = [
    "金额一律用整数保存",
    "パスワードはUTF8で保存します",
    "เก็บจำนวนเงินเป็นจำนวนเต็ม",
    "금액은 정수로 저장한다",
    "数据要整理",
]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("整数", [0]),
        ("为什么要用整数？", [0]),
        ("额", [0]),
        ("ハ\u309aスワート\u3099", [1]),
        ("utf8", [1]),
        ("เงิน", [2]),
        ("정수", [3]),
        ("小数", []),
    ],
)
def test_a_word_is_found_inside_its_sentence(query, found):
    assert ranked(TEXTS, query) == found


def test_in_decisions_and_in_code_that_version_1_had_indexed(agent, tmp_path):
    agent.plant(PATH, json.dumps([{"id": "cents", "question": "钱", "answer": TEXTS[0]}]))
    agent.plant("money.py", f"# {TEXTS[0]}\nRATE = 1\n")
    project = agent().project
    assert [each.id for each in project.memory.decisions.index().search("整数", 3)] == ["cents"]

    status = (project.workspace.root / "money.py").stat()
    with closing(Database(tmp_path / "old" / FILE_NAME, MIGRATIONS[:1])) as old:
        stamp = f"{status.st_mtime_ns} {status.st_size}"
        old.execute("INSERT INTO files VALUES (0, 'money.py', ?, '')", [stamp])
        old.execute("INSERT INTO chunks (rowid, body) VALUES (0, ?)", [TEXTS[0]])
    with closing(CodeIndex(project.workspace, tmp_path / "old")) as index:
        index.scan(patience=60)
        assert [hit.path for hit in index.search("整数", 3)] == ["money.py"]
