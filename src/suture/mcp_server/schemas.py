"""The tools' arguments and results, from which a client's schemas are made."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

PAGE = 50
MAX_EDITS = 100

FilePath = Annotated[str, Field(description="A file: absolute, or relative to the project's root.")]
Name = Annotated[str, Field(description="A dotted name as the outline gives it, such as Box.size.")]
Code = Annotated[str, Field(description="The new code in full, at any indentation.")]
Checkout = Annotated[
    str, Field(description="Another work tree's absolute path, if you are in one.")
]
Offset = Annotated[int, Field(ge=0, description="The next_offset of the previous page.")]
Limit = Annotated[int, Field(ge=1, le=4 * PAGE)]
Operation = Literal[
    "replace",
    "insert_after",
    "insert_before",
    "delete",
    "add_member",
    "add_statement",
    "append_statement",
    "add_import",
]


class Edit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    path: FilePath
    op: Operation
    name: Name = ""
    code: Code = ""


Edits = Annotated[list[Edit], Field(min_length=1, max_length=MAX_EDITS)]


class Result(BaseModel):
    root: str = Field(description="The checkout that was used. The result's paths count from it.")


class Entry(BaseModel):
    name: str
    signature: str
    kind: str
    lines: tuple[int, int]


class Match(Entry):
    path: str


class Outline(Result):
    symbols: list[Entry]
    total: int
    next_offset: int | None


class Matches(Result):
    symbols: list[Match]
    total: int
    next_offset: int | None
    exact: bool = Field(description="False if no symbol has the name, and these are only related.")


class Source(Result):
    code: str
    lines: tuple[int, int] = Field(description="Those of the whole symbol.")
    next_offset: int | None


class Written(Result):
    files: list[str]
    diff: str
    diff_is_cut: bool
    warnings: list[str]


class Undone(Result):
    undid: str
    files: list[str]
