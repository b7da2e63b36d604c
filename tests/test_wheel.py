import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_every_file_of_the_source_and_the_profiles(tmp_path):
    built = shutil.ignore_patterns("__pycache__", "*.egg-info")
    for folder in ("components", "flows", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder, symlinks=True, ignore=built)
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, tmp_path)
    roots = (tmp_path / "components", tmp_path / "flows")
    wanted = {path.relative_to(root).as_posix() for root in roots for path in root.rglob("*.*")}
    wanted |= {f"shelftalk_flows/configs/{path.name}" for path in ROOT.glob("configs/*")}

    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(*tmp_path.glob("dist/*.whl")) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted
