"""Rule bases from other engines: each reader gives a `System`, which `translation` makes ours."""
