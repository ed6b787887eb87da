"""Makes an endless JavaScript loop throw, so that its test fails alone, with a traceback.

Nothing else can interrupt JavaScript in a way that a test framework survives. This is done only
in the scratch copy, and only after a run was stuck. Every line keeps its number.
"""

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

_LOOPS = "[(while_statement) (do_statement) (for_statement) (for_in_statement)] @loop"


def guard_loops(path: str, text: str) -> str:
    is_typed = path.endswith(("ts", "tsx"))
    if path.endswith("tsx"):
        language = Language(tree_sitter_typescript.language_tsx())
    elif is_typed:
        language = Language(tree_sitter_typescript.language_typescript())
    else:
        language = Language(tree_sitter_javascript.language())
    source = bytearray(text.encode())
    tree = Parser(language).parse(bytes(source))
    if tree.root_node.has_error:
        return text
    host = "(globalThis as any)" if is_typed else "globalThis"
    insertions = []
    for loop in QueryCursor(Query(language, _LOOPS)).captures(tree.root_node).get("loop", []):
        body, whole = loop.child_by_field_name("body"), loop
        while whole.parent and whole.parent.type == "labeled_statement":
            whole = whole.parent
        if body:
            # At one place, a loop's body opens before a loop that is that body.
            insertions += [
                (whole.start_byte, 2, f"{{const $turn = {host}.process?.webideLoop?.(); "),
                (body.start_byte, 1, "{$turn?.(); "),
                (_end(body), 0, "}"),
                (_end(whole), 0, "}"),
            ]
    for offset, _, insertion in sorted(insertions, reverse=True):
        source[offset:offset] = insertion.encode()
    return source.decode()


def _end(node: Node) -> int:
    """Before a comment that ends the line, which a statement with no semicolon includes."""
    while code := [child for child in node.children if child.type != "comment"]:
        node = code[-1]
    return node.end_byte
