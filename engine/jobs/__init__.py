"""One function per user task: settings in, files out."""
