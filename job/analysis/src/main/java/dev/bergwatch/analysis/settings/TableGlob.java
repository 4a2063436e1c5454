package dev.bergwatch.analysis.settings;

import dev.bergwatch.model.policy.Glob;

/** A glob over tables, with the setting that holds it. */
public record TableGlob(Glob glob, String setting, int line) {}
