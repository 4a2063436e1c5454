package dev.bergwatch.job.alerts;

import java.io.Serializable;

/** What every kind of rule has: a name that no other has, a severity and its tables. */
record Rule(String name, Severity severity, Tables tables) implements Serializable {}
