package dev.bergwatch.analysis.alerts;

import java.io.Serializable;

/**
 * A user's rule, as text: compiled programs cannot travel in a job graph.
 *
 * @param when a CEL condition over the event
 * @param message a {@link MessageTemplate}
 */
public record CustomRule(Rule rule, String when, String message) implements Serializable {}
