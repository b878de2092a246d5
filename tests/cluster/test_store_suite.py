"""Runs the stores' C++ tests against a real broker and a real database."""

import subprocess

from support.server import BINARY, environment


def run_suite(name, **variables):
    command = [BINARY.parent / "tests" / "store_test", f"--gtest_filter=*{name}*"]
    result = subprocess.run(command, env=environment(variables), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "[       OK ]" in result.stdout
    assert "SKIPPED" not in result.stdout


def test_on_postgres(postgres):
    run_suite("Postgres", CADASTRE_TEST_POSTGRES=postgres.new_database())


def test_on_kafka(kafka):
    run_suite("Kafka", CADASTRE_TEST_KAFKA=kafka.bootstrap)
