package dev.bridle.cli;

/** A command whose workspace is the current folder. That may be a stranger's, so it gives the command no settings. */
interface WorksInCurrentFolder {}
