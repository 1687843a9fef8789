"""A three-way merge of YAML: what the user changed stays, and what she left alone follows today's template."""

import io
import re
import sys
from collections.abc import Collection
from copy import deepcopy
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

# Lists whose items come and go one by one. Any other list is a single value.
_SETS = {"sources", "deps", "params", "outs"}


def layout_keeping_yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, sys.maxsize
    yaml.brace_single_entry_mapping_in_flow_sequence = True
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def merged(released: str, users: str, today: str, dropped: Collection[str]) -> str:
    """`users` began as `released`. The `dropped` keys go, wherever they stand."""
    yaml = layout_keeping_yaml()
    document = yaml.load(users)
    _write_out_aliases(document, set())
    _drop(document, dropped)
    _merge(YAML(typ="safe").load(released), document, yaml.load(today))
    yaml.dump(document, text := io.StringIO())
    # A comment goes with its key, so keep those of hers whose keys are gone.
    orphans = [comment for comment in _comments(users) if comment not in released and comment not in text.getvalue()]
    return text.getvalue() + "".join(f"{comment}\n" for comment in orphans)


def _merge(released: dict[str, Any], users: CommentedMap, today: CommentedMap) -> None:
    for key in released.keys() - today.keys():
        _remove(users, key)
    for place, (key, new) in enumerate(today.items()):
        old: Any = released.get(key)
        own: Any = users.get(key)
        if key not in users:
            if key not in released:  # otherwise she has deleted it
                users.insert(min(place, len(users)), key, new)
        elif all(isinstance(value, dict) for value in (old, own, new)):
            _merge(old, own, new)
        elif old == new:
            continue
        elif own == old:
            users[key] = new
        elif key in _SETS and all(isinstance(value, list) for value in (old, own, new)):
            users[key] = [item for item in new if item in own or item not in old]
            users[key] += [item for item in own if item not in old and item not in new]


def _drop(node: Any, keys: Collection[str]) -> None:
    if isinstance(node, CommentedMap):
        for key in keys:
            _remove(node, key)
        for value in node.values():
            _drop(value, keys)


def _remove(node: CommentedMap, key: str) -> None:
    node.pop(key, None)
    node.ca.items.pop(key, None)


def _write_out_aliases(node: Any, seen: set[int]) -> None:
    if hasattr(node, "yaml_set_anchor"):
        node.yaml_set_anchor(None)
    if isinstance(node, CommentedMap) and node.merge:
        inherited = dict(node)
        node.merge.value.clear()
        node.update(inherited)
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        if id(node[key]) in seen:
            node[key] = _bare_copy(node[key])
        if isinstance(node[key], dict | list):
            seen.add(id(node[key]))
        _write_out_aliases(node[key], seen)


def _bare_copy(node: Any) -> Any:
    """Without the comments, which would stand twice."""
    copy = deepcopy(node)
    copy.ca.items.clear()
    copy.ca.comment = None
    return copy


def _comments(text: str) -> list[str]:
    return [comment.strip() for comment in re.findall(r"(?m)(?:^|\s)(#.*)$", text)]
