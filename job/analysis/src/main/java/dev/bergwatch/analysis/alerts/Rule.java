package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.policy.TableFilter;
import java.io.Serializable;

/** What every kind of rule has: a name that no other has, a severity and its tables. */
public record Rule(String name, Severity severity, TableFilter tables) implements Serializable {}
