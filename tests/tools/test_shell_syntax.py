import pytest

from webide.tools.shell_syntax import end_of_command


@pytest.mark.parametrize(
    "command",
    [
        "echo done if { 'it\"s' $((1 << 2)) a#b <<< x # it's",
        "find . -name '*.py' -exec grep -l x {} \\; | xargs -I{} echo ${#PATH} 2>&1",
        "cat <<-A <<'B' | sort\n\tit's\n\tA\nA\nB",
        "a &&\n\n  b |\n  c \\\n  d",
        'python -c "\nprint(\\"a\\")\n"',
        "for f in *.txt; do\n  if [ -s $f ]\n  then echo done\n  fi\ndone",
        "case $a in\n  x) echo $(\n date) ;;\nesac",
        "function f() {\n  echo a\n}",
    ],
)
def test_a_command_ends_at_the_first_line_break_that_leaves_nothing_open(command):
    assert end_of_command(f"{command}\nIt's prose.\n") == len(command) + 1
    lines = command.splitlines(keepends=True)
    assert all(end_of_command("".join(lines[:count])) is None for count in range(len(lines)))
