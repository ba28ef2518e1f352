"""Prints the signature of each of the worker's calls, and each place where it refuses."""

import ast
import inspect
import json
import os
import sys
from pathlib import Path

sys.path.insert(0, sys.argv[1])
from daglens_worker import server

KINDS = {
    "str": "string",
    "int": "number",
    "float": "number",
    "bool": "boolean",
    "None": "null",
    "list": "array",
    "dict": "object",
    "Json": "object",
    "Any": "any",
}


def kinds_of(annotation):
    def walk(node):
        if isinstance(node, ast.BinOp):
            return walk(node.left) + walk(node.right)
        name = ast.unparse(node.value if isinstance(node, ast.Subscript) else node)
        return [] if name == "NoReturn" else [KINDS[name]]

    return walk(ast.parse(str(annotation), mode="eval").body)


def signature_of(function):
    signature = inspect.signature(function)
    params = {
        name: {"kinds": kinds_of(each.annotation), "isRequired": each.default is each.empty}
        for name, each in signature.parameters.items()
    }
    return {"params": params, "result": kinds_of(signature.return_annotation)}


def refusals():
    for file in Path(sys.argv[1]).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "refuse":
                facts = [keyword.arg for keyword in node.keywords]
                code = node.args[0].value
                yield {"place": f"{file.name}:{node.lineno}", "code": code, "facts": facts}


server.start(os.getcwd(), [], os.getcwd(), forks=False, umask=0o22)
signatures = {name: signature_of(function) for name, function in server.calls.items()}
print(json.dumps({"signatures": signatures, "refusals": list(refusals())}))
