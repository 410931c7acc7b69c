"""Seals show any change to the audit log, even by the database's owner. docs/audit.md says what they prove.

Invariants:
- Seals are numbered from 1, and each holds the hash of the one before. None is ever changed.
- A seal lists its rows by id, so the order in which rows commit does not matter.
- Expiry puts a signed gap in the place of whole seals, and seals their remaining rows again at the head of the chain.
- Nothing that is read from the database is signed again before its signature has been checked.

Rows take the database's time, so the clocks of Shirube's own machines do not matter. If that clock is set back by more
than five minutes while housekeeping is stopped, the rows that are written meanwhile can be reported as back-dated.
"""
