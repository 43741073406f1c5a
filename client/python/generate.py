"""Writes the package's copy of the protocol, so that installing needs no protoc. Run it after changing proto/."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent

if __name__ == "__main__":
    output = sys.argv[1] if len(sys.argv) > 1 else HERE / "tautline" / "protocol.binpb"
    flags = [f"--proto_path={HERE.parents[1] / 'proto'}", "--include_imports", f"--descriptor_set_out={output}"]
    subprocess.run(["protoc", *flags, "tautline/v1/session.proto"], check=True)
