"""Runs as the browser's Python starts, and in the dry run: puts off imports until first use.

Pyodide and NumPy import much that a figure never touches. Deferred, a module costs neither time
nor download; if cart does use it, it loads then, like any other module.
The names below belong to the pinned versions, and a build fails if they stop fitting.
"""

import gc
import sys
from _frozen_importlib import ModuleSpec  # importlib.machinery would import much more.
from pathlib import Path

gc.disable()  # Imports make little garbage. The worker turns this back on.

# Each module, with the attributes that it offers while still unloaded.
DEFERRED = {
    "asyncio": {},
    "ctypes": {},
    "locale": {},
    "pickle": {},
    "platform": {},
    "numpy._core._add_newdocs": {},
    "numpy._core._add_newdocs_scalars": {},
    "numpy.linalg._umath_linalg": {},
    # Nothing here awaits, and packages come in archives.
    "pyodide.webloop": {"__path__": [], "_initialize_event_loop": lambda: None},
    "pyodide._package_loader": {
        "SITE_PACKAGES": Path("/library"),
        "DSO_DIR": Path("/library"),
        "init_loaded_packages": lambda: None,
    },
}


class Deferred(type(sys)):
    """Stands in for a module. importlib's LazyLoader would need its file to be here already."""

    def __getattr__(self, attribute):
        # Tools that look over sys.modules ask every module for its __file__ and the like.
        if attribute.startswith("__") and attribute not in ("__all__", "__path__"):
            raise AttributeError(attribute)
        name = self.__name__
        if sys.modules.get(name) is self:
            del sys.modules[name]
        DEFERRED.pop(name, None)
        __import__(name)
        return getattr(sys.modules[name], attribute)


class Deferrer:
    """The finder and loader that answer an import of these modules with a stand-in."""

    def find_spec(self, name, path=None, target=None):
        return ModuleSpec(name, self) if name in DEFERRED else None

    def create_module(self, spec):
        module = Deferred(spec.name)
        module.__path__ = None  # Or the import system, by asking for it, would load the module.
        return module

    def exec_module(self, module):
        del module.__path__
        vars(module).update(DEFERRED[module.__name__])


sys.meta_path.insert(0, Deferrer())
