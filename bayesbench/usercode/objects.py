"""The snapshot of an object: its pickle, and the code that unpickling it will import."""

import hashlib
import json
import sys
from base64 import b64encode
from typing import Any

from bayesbench.errors import BayesbenchError, describe_error
from bayesbench.support.source import Sources
from bayesbench.usercode.fingerprint import Fingerprint
from bayesbench.usercode.in_memory import check_as_on_disk
from bayesbench.usercode.pickling import dumps
from bayesbench.usercode.reference import Reference, home_of
from bayesbench.usercode.snapshot import DOUBT, PYTHON, Snapshot, take_snapshot


def snapshot_of(thing: Any, name: str) -> Snapshot:
    fingerprint = Fingerprint(thing)
    try:
        pickled = b64encode(dumps(thing)).decode()
    except Exception as error:
        part = f", for its use of `{fingerprint.last_global}`" * bool(fingerprint.last_global)
        raise BayesbenchError(
            f"{name} cannot be sent to the workers{part} ({describe_error(error)}). Make that "
            "within the function or the method that needs it."
        ) from None
    identity, codes, doubt = {"python": PYTHON}, [fingerprint.digest], fingerprint.doubt
    sources: Sources = {}
    own: dict[str, str] = {}
    versions: dict[str, str] = {}
    for reference in sorted({_widened(each) for each in fingerprint.imports}):
        if not (reference.is_ours or _has_home(reference.module)):
            doubt = doubt or f"the code of the module '{reference.module}' cannot be found"
            continue
        part_of_it = take_snapshot(reference)
        codes.append(part_of_it.identity.get("code", ""))
        identity |= part_of_it.identity
        sources |= part_of_it.sources
        own |= part_of_it.own
        versions |= part_of_it.versions
    check_as_on_disk({each.module for each in fingerprint.imports if not each.is_ours}, sources)
    identity["code"] = hashlib.sha256(json.dumps(codes).encode()).hexdigest()
    if doubt:
        identity[DOUBT] = doubt
    return Snapshot(dict(sorted(identity.items())), sources, own, versions, {}, pickled)


def _widened(reference: Reference) -> Reference:
    """Return the reference to the whole package, unless the package is ours."""
    return reference if reference.is_ours else Reference(reference.module.partition(".")[0], "")


def _has_home(top: str) -> bool:
    return top != "__main__" and (top in sys.stdlib_module_names or bool(home_of(top)))
