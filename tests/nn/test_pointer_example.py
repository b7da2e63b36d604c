from shelftalk.nn.pointer.example import PointerExample, padded


def test_padding_keeps_each_value_in_its_place():
    short = PointerExample([101, 7, 102], [-1, 0, -1], [(1, 16)], [5], [6], [], [])
    long = PointerExample([101, 8, 9, 3, 102], [-1, 0, 0, 1, -1], [(2, 17), (3, 18)], [5, 7], [0, 8], [], [])
    assert {name: array.tolist() for name, array in padded([short, long], 5, 3).items()} == {
        "pieces": [[101, 7, 102, 0, 0], [101, 8, 9, 3, 102]],
        "piece_mask": [[True, True, True, False, False], [True] * 5],
        "word_of_piece": [[-1, 0, -1, -1, -1], [-1, 0, 0, 1, -1]],
        "features": [[[1, 16], [0, 0], [0, 0]], [[2, 17], [3, 18], [0, 0]]],
        "as_is": [[5, 0, 0], [5, 7, 0]],
        "as_other": [[6, 0, 0], [0, 8, 0]],
    }
