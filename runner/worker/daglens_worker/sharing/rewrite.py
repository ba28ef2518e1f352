"""Compiles a module so that it tells `hooks.py` of each call before it makes it.

A profile hook would slow every library down, and misses calls of classes and of Cython code.
"""

from __future__ import annotations

import ast
import contextlib
import hashlib
import marshal
import os
import sys
import warnings
from importlib.util import MAGIC_NUMBER
from types import CodeType
from typing import Iterator

CALL, DECORATOR, FUNCTION = "__daglens_call__", "__daglens_decorator__", "__daglens_function__"
ENTER = "__daglens_enter__"
ANNOTATIONS = ("annotation", "returns")

with open(__file__, "rb") as _own_source:
    _VERSION = MAGIC_NUMBER + bytes([sys.flags.optimize]) + _own_source.read()


# Of each source that has been compiled or found in the cache, by its path.
digests: dict[str, bytes] = {}


def compile_twins(
    source: bytes, path: str, cache: str, digest: bytes | None = None
) -> list[tuple[CodeType, CodeType]]:
    """Each code object of the module as rewritten and as it is, the module's own first.

    With a `digest`, the code is that of the text with this digest, which `source` may no longer be.
    """
    file = os.path.join(cache, hashlib.sha256(MAGIC_NUMBER + os.fsencode(path)).hexdigest())
    current = hashlib.sha256(_VERSION + source).digest()
    digests[path] = digest = digest or current
    with contextlib.suppress(OSError), open(file, "rb") as cached:
        if cached.read(len(digest)) == digest:
            return list(pair(*marshal.loads(cached.read())))
    if digest != current:
        raise LookupError(f"The earlier text of {path} is gone.")

    plain = compile(source, path, "exec", dont_inherit=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        rewritten = compile(rewrite(ast.parse(source, path)), path, "exec", dont_inherit=True)
    with contextlib.suppress(OSError):
        os.makedirs(cache, exist_ok=True)
        with open(f"{file}.{os.getpid()}", "wb") as draft:
            draft.write(digest + marshal.dumps((rewritten, plain)))
        os.replace(draft.name, file)
    return list(pair(rewritten, plain))


def pair(rewritten: CodeType, plain: CodeType) -> Iterator[tuple[CodeType, CodeType]]:
    yield rewritten, plain
    ours, theirs = (
        [each for each in code.co_consts if isinstance(each, CodeType)]
        for code in (rewritten, plain)
    )
    if list(map(outline, ours)) != list(map(outline, theirs)):
        raise ValueError(f"{plain.co_name} was compiled to other parts when it was rewritten.")
    for twins in zip(ours, theirs):
        yield from pair(*twins)


def outline(code: CodeType) -> object:
    return code.co_name, code.co_firstlineno, code.co_freevars


def rewrite(module: ast.Module) -> ast.Module:
    """A loop, since a long chain of operators would overflow the stack of a visitor."""
    skipped = ANNOTATIONS if postpones_annotations(module) else ()
    waiting: list[ast.AST] = [module]
    while waiting:
        node = waiting.pop()
        for field in node._fields:
            value: object = getattr(node, field, None)
            if isinstance(value, list):
                items: list[object] = value  # pyright: ignore[reportUnknownVariableType]
                items[:] = [visit(item, waiting) for item in items]
            elif isinstance(value, ast.AST) and field not in skipped:
                setattr(node, field, visit(value, waiting))
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            node.decorator_list = [hook(DECORATOR, each, [each]) for each in node.decorator_list]
            if not isinstance(node, ast.ClassDef):
                node.decorator_list.append(name_at(FUNCTION, node))
                announce_entry(node)
        elif isinstance(node, ast.Call):
            rewrite_call(node)
    return module


def announce_entry(function: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
    first = function.body[0]
    entry = ast.copy_location(ast.Expr(hook(ENTER, first, [])), first)
    has_docstring = ast.get_docstring(function, clean=False) is not None
    function.body.insert(int(has_docstring), entry)


def visit(node: object, waiting: list[ast.AST]) -> object:
    """Queues the node, and returns what takes its place."""
    if isinstance(node, ast.AST) and not isinstance(node, (ast.Name, ast.Constant)):
        waiting.append(node)
    return hook(FUNCTION, node, [node]) if isinstance(node, ast.Lambda) else node


def rewrite_call(call: ast.Call) -> None:
    """`f(a)` becomes `hook(f, a)()`, so that `f` is still called from the module's own frame."""
    callee = call.func
    announced = hook(CALL, call, [callee, *call.args])
    announced.keywords = call.keywords
    call.func, call.args, call.keywords = announced, [], []
    # In a chain of methods, Python blames the line of the one that was called.
    if isinstance(callee, ast.Attribute) and callee.end_lineno not in (None, call.lineno):
        for each in (call, announced):
            each.lineno, each.col_offset = callee.end_lineno or 1, 0


def hook(name: str, at: ast.expr | ast.stmt, arguments: list[ast.expr]) -> ast.Call:
    return ast.copy_location(ast.Call(name_at(name, at), arguments, []), at)


def name_at(name: str, at: ast.expr | ast.stmt) -> ast.Name:
    line, column = at.lineno, at.col_offset
    return ast.Name(
        name, ast.Load(), lineno=line, end_lineno=line, col_offset=column, end_col_offset=column
    )


def postpones_annotations(module: ast.Module) -> bool:
    """Such annotations can be read as text, which must stay as it was written."""
    return sys.version_info >= (3, 14) or any(
        alias.name == "annotations"
        for statement in module.body
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
        for alias in statement.names
    )
