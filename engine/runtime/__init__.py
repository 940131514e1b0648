"""How jobs run: progress, errors, translation, redaction, threads, the cluster, memory and required libraries."""
