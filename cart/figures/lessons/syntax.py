"""CommonMark with tables and no raw HTML, and two kinds of line that only a lesson has."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.tree import SyntaxTreeNode as Node

# A figure may be pasted with the page's whole address, and its settings may hold spaces.
FIGURE = re.compile(
    r"!\[(?P<caption>[^\]]*)\]\(<?(?:[^#\s]*(?:/|\.html))?(?P<address>#(?:(?!\]\().)*?)>?\)"
)
KEY = re.compile(r"(?P<name>answer|goal):(?P<value>.*)", re.IGNORECASE)


class Markdown(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("commonmark", {"html": False})
        self.enable(["table", "strikethrough"])
        self.block.ruler.before("table", "own_line", _own_line, {"alt": ["paragraph"]})

    def validateLink(self, url: str) -> bool:
        """An address of any other kind stays text."""
        scheme = re.match(r"([^/?#]*):", url)
        return not scheme or scheme[1].lower() in ("http", "https", "mailto")


def _own_line(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A figure, or a task's answer or goal, needs no blank line round it."""
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip()
    margin = state.src[state.src.rfind("\n", 0, state.bMarks[line]) + 1 : state.bMarks[line]]
    match = FIGURE.fullmatch(text) or (">" in margin and KEY.fullmatch(text))
    if not match or state.is_code_block(line):
        return False
    if not silent:
        token = state.push("figure" if match.re is FIGURE else "key", "", 0)
        token.meta, token.content, token.map = match.groupdict(), text, [line, line + 1]
        state.line = line + 1
    return True


MARKDOWN = Markdown()


def blocks(text: str) -> list[Node]:
    return Node(MARKDOWN.parse(text)).children


def line_of(block: Node) -> int:
    return block.map[0] + 1 if block.map else 0


def with_lines(block: Node) -> Iterator[tuple[int, Node]]:
    """Everything in a block, each with its line."""
    line = line_of(block)
    for node in block.walk():
        line = line_of(node) or line + (node.type in ("softbreak", "hardbreak"))
        yield line, node


def plain(*nodes: Node) -> str:
    """The words alone, on one line."""
    kept = ("text", "code_inline", "fence", "code_block")
    apart = ("softbreak", "hardbreak", "inline")
    parts = (
        part.content if part.type in kept else " " * (part.type in apart)
        for node in nodes
        for part in node.walk()
    )
    return " ".join("".join(parts).split())


def take_label(paragraph: Node, pattern: str) -> str | None:
    """Take a label such as "Task:" off the start of a paragraph, even one in bold."""
    texts = (node for node in paragraph.walk() if node.type == "text" and node.content)
    first = next(texts, None) if paragraph.type == "paragraph" else None
    match = first and re.match(pattern, first.content, re.IGNORECASE)
    if not (first and first.token and match):
        return None
    first.token.content = first.content[match.end() :].lstrip()
    return match[1].lower()
