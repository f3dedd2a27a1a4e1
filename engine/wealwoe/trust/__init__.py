"""Proofs that need no trust in the host: commitments, witnesses, notes and receipts."""
