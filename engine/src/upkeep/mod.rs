//! Backup, export, import and health checks.
