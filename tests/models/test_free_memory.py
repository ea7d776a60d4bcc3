import pytest

from ffn_widget import load_model
from ffn_widget.common.errors import InputError
from ffn_widget.models import free_memory
from tests.helpers import TINY

VERSION_2 = {
    "cgroup": "0::/pod/lesson\n",
    "pod/lesson/memory.max": "max\n",
    "pod/memory.max": "900000\n",
    "pod/memory.current": "700000\n",
    "pod/memory.stat": "anon 400000\ninactive_file 250000\nactive_file 50000\n",
}
# Inside a container, the group that the host names is mounted as the root.
VERSION_1 = {
    "cgroup": "5:cpu,cpuacct:/docker/a1\n4:memory:/docker/a1\n0::/\n",
    "memory/memory.limit_in_bytes": "900000\n",
    "memory/memory.usage_in_bytes": "700000\n",
    "memory/memory.stat": "inactive_file 7\ntotal_inactive_file 300000\n",
}


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_work_that_would_pass_a_containers_limit_is_refused(tmp_path, monkeypatch, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(free_memory, "OWN_GROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(free_memory, "ALL_GROUPS", tmp_path)
    assert free_memory.free_bytes() == 500_000
    model = load_model(TINY / "gpt2")
    model.rewrite("A cat", "A dog", 1, whiten=False)
    with pytest.raises(InputError, match="1 MB is free"):
        model.rewrite("A cat", "A dog", 1)
