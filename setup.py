"""Compiles the gettext catalogues with every build. All else is in pyproject.toml."""

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithCatalogues(build_py):
    def run(self) -> None:
        self.run_command("compile_catalog")  # beside the source, so editable installs have them
        super().run()


setup(
    cmdclass={"build_py": BuildWithCatalogues},
    options={"compile_catalog": {"directory": "balance/text/locale", "domain": "balance"}},
)
