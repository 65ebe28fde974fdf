"""Runs the tests of one module and prints the outcome as TAP. Usage: run.py test_NAME"""

import sys
import unittest
from collections.abc import Iterator


def cases(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from cases(test) if isinstance(test, unittest.TestSuite) else [test]


def main() -> int:
    tests = list(cases(unittest.defaultTestLoader.loadTestsFromName(sys.argv[1])))
    print(f"1..{len(tests)}")
    n_failed = 0
    for number, test in enumerate(tests, 1):
        result = unittest.TestResult()
        test.run(result)
        for failed, trace in result.errors + result.failures:
            print(failed, trace, sep="\n", file=sys.stderr)
        is_ok = result.wasSuccessful()
        skip = f" # SKIP {result.skipped[0][1]}" if result.skipped and is_ok else ""
        print(f"{'ok' if is_ok else 'not ok'} {number} {test.id()}{skip}", flush=True)
        n_failed += not is_ok
    return 1 if n_failed else 0


if __name__ == "__main__":
    sys.exit(main())
