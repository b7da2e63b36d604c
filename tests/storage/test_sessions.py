"""Telling a pooler's mode from the server processes that it hands out. tests/stack has a real one."""

from itertools import chain, cycle, repeat
from types import SimpleNamespace

import pytest

from shelftalk.storage.pooler import keeps_sessions


def client(processes):
    return SimpleNamespace(scalar=lambda _: next(processes))


def test_clients_with_a_process_each_keep_their_sessions():
    assert keeps_sessions(client(repeat(1)), client(repeat(2)))


def test_clients_that_share_two_processes_by_turns_do_not():
    shared = cycle([1, 2])
    assert not keeps_sessions(client(shared), client(shared))


@pytest.mark.parametrize("statements_before", range(12))
def test_nor_do_those_whose_pool_gets_a_new_process_meanwhile(statements_before):
    shared = chain(repeat(1, statements_before), repeat(2))
    assert not keeps_sessions(client(shared), client(shared))
