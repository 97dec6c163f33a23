"""Writes TOOL.pb from the XPlane that record.py left, with TensorFlow's own converter.

The extension is loaded alone: after `import tensorflow` it aborts, because a protobuf type is registered twice.
"""

import importlib.util
import sys
import sysconfig
from pathlib import Path


def main() -> None:
    tool = sys.argv[1]
    name = "_pywrap_profiler_plugin"
    extension = next(Path(sysconfig.get_path("platlib"), "tensorflow").rglob(f"{name}.so"))
    specification = importlib.util.spec_from_file_location(name, extension)
    if specification is None or specification.loader is None:
        sys.exit(f"cannot load {extension}")
    converter = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(converter)
    data, succeeded = converter.xspace_to_tools_data([str(next(Path().rglob("*.xplane.pb")))], tool, {})
    if not succeeded:
        sys.exit(f"the converter failed: {data!r}")
    Path(f"{tool}.pb").write_bytes(data)


if __name__ == "__main__":
    main()
