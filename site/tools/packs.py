"""Runs in the browser: finds out when a call needs a pack that has not been installed yet.

The worker then has the page fetch that pack, and the call is made again.
"""

import encodings
import json
import sys
from importlib.machinery import PathFinder

LIBRARY = "/library/"

absent = {}  # The pack of each module and data file that is still to come.


class PackNeeded(BaseException):
    """No ImportError, which its importer might take as final and work around."""


class Watch:
    """Stops the import of an absent module, and remembers it in case the exception is caught."""

    pack = None

    def find_spec(self, name, path=None, target=None):
        if name in absent:
            self.pack = absent[name]
            raise PackNeeded(self.pack)


def read_index():
    with open(LIBRARY + "packs.json", "rb") as file:
        absent.update({name: pack for pack, names in json.load(file).items() for name in names})


def attempt(function, *arguments):
    """The function's result and None, or else None and the pack that it lacked."""
    watch = Watch()
    sys.meta_path.insert(sys.meta_path.index(PathFinder), watch)  # After the built-in modules.
    try:
        result = function(*arguments)
    except BaseException as error:
        if isinstance(error, FileNotFoundError):
            watch.pack = watch.pack or absent.get(str(error.filename).removeprefix(LIBRARY))
        if not watch.pack:
            raise
    finally:
        sys.meta_path.remove(watch)
    return (None, watch.pack) if watch.pack else (result, None)


def arrived(pack):
    for name in [name for name in absent if absent[name] == pack]:
        del absent[name]
    sys.path_importer_cache.clear()
    encodings._cache.clear()
