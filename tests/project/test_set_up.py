"""What set-up asks pip for on each kind of machine. `.ci/run` runs it for real."""

import pytest
import tomli
from packaging.requirements import Requirement

from tools import set_up


def add_package(folder, distribution, version, package, *requires):
    details = folder / f"{distribution}-{version}.dist-info"
    details.mkdir(parents=True)
    fields = [f"Name: {distribution}", f"Version: {version}"]
    (details / "METADATA").write_text("\n".join(fields + [f"Requires-Dist: {r}" for r in requires]))
    (folder / package).mkdir()
    (folder / package / "__init__.py").touch()


@pytest.fixture
def asked(tmp_path, monkeypatch):
    """The arguments of each pip call, on a machine with no GPU and nothing installed."""
    calls = []
    (tmp_path / "venv/lib/python3/site-packages").mkdir(parents=True)
    monkeypatch.setattr(set_up, "VENV", tmp_path / "venv")
    monkeypatch.setattr(set_up, "pip", lambda *words: calls.append(list(map(str, words))))
    monkeypatch.setattr(set_up, "is_reachable", lambda url: True)
    monkeypatch.setattr("sys.path", ["tools", str(tmp_path / "machine")])
    monkeypatch.setenv("PATH", str(tmp_path))
    return calls


def test_without_a_gpu_torch_comes_from_the_cpu_index(asked):
    set_up.install_packages(["all"])

    assert asked[0][-3:] == ["--index-url", set_up.CPU_TORCH_INDEX, "torch==2.13.0"]
    assert any(word.startswith("triton") for word in asked[-1])


@pytest.mark.parametrize(
    ("driver", "index"),
    [("580.65", None), ("570.86", set_up.CUDA_12_TORCH_INDEX), ("470.1", set_up.CPU_TORCH_INDEX)],
)
def test_torch_is_built_for_a_cuda_that_the_driver_runs(asked, tmp_path, driver, index):
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho {driver}\n")
    (tmp_path / "nvidia-smi").chmod(0o755)

    set_up.install_packages(["all"])

    assert asked[0][-2:] == [*filter(None, [index]), "torch==2.13.0"]


def test_a_cuda_torch_keeps_the_triton_that_it_requires(asked):
    add_package(set_up.site_packages(), "torch", "2.13.0", "torch", "triton==3.7.0")

    set_up.install_packages(["all"])

    assert "triton" not in (set_up.VENV / "constraints.txt").read_text()


def test_a_vendors_torch_triton_and_numpy_are_never_replaced(asked, tmp_path):
    machine = tmp_path / "machine"
    add_package(machine, "torch", "2.1.0", "torch")
    add_package(machine, "torch_npu", "2.1.0", "torch_npu")
    add_package(machine, "triton_ascend", "3.2.0", "triton")
    add_package(machine, "numpy", "1.26.4", "numpy")

    set_up.install_packages(["all", "dev"])

    pins = (set_up.VENV / "constraints.txt").read_text().splitlines()
    words = [word for call in asked for word in call] + pins
    assert [word for word in words if word.startswith(("torch", "triton"))] == []
    assert [pin for pin in pins if pin.startswith("numpy")] == ["numpy==1.26.4"]
    assert set_up.vendor_link().read_text() == str(machine)


def test_with_no_compiler_and_no_conda_it_says_how_to_get_one(asked, tmp_path, monkeypatch):
    monkeypatch.setattr(set_up, "TOOLCHAIN", tmp_path / "toolchain")
    monkeypatch.delenv("COURSE_KIT_CXX", raising=False)

    with pytest.raises(SystemExit, match=r"sudo apt install g\+\+"):
        set_up.main(["all"])


def test_every_dependency_is_pinned_within_its_range():
    project = tomli.loads((set_up.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    lines = (set_up.ROOT / "constraints.txt").read_text().splitlines()
    pins = {pin.name: pin for pin in (Requirement(line) for line in lines if line[0] != "#")}

    for wanted in map(Requirement, project["dependencies"] + extras["all"] + extras["dev"]):
        [pinned] = pins[wanted.name].specifier
        assert pinned.version in wanted.specifier
    assert "torch-npu" not in pins
