import pytest

MIB = 1 << 20
# Stacks and the spare ends of growing buffers count for the kernel's cap without being resident.
UNTOUCHED_MIB = 512


@pytest.fixture
def start_server(start_server):
    """Every server here is capped: the kernel ends it past `cpu_seconds`, and refuses it memory
    well past `memory_mib`. Its peak of resident memory must stay below `memory_mib` itself."""
    started = []

    def start(*flags, memory_mib=384, cpu_seconds=30, caps=None, **options):
        caps = {"data": (3 * memory_mib + UNTOUCHED_MIB) * MIB, "cpu": cpu_seconds} | (caps or {})
        started.append((start_server("--threads", 2, *flags, caps=caps, **options), memory_mib))
        return started[-1][0]

    yield start
    for server, memory_mib in started:
        assert server.running, f"the server ended with {server.process.returncode}"
        assert server.memory("VmHWM") / MIB < memory_mib
        assert "failed unexpectedly" not in server.stderr.read_text()
