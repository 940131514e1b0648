"""Evidence other than samples: a prior map, contacts, edits, exclusions, faults and bedding."""
