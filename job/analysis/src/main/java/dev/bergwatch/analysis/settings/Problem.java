package dev.bergwatch.analysis.settings;

/**
 * One thing that is wrong in a configuration file.
 *
 * @param line counted from 1; 0 for the file as a whole
 * @param message the cause and the fix; never a value that could be a secret
 */
public record Problem(int line, String message) {}
