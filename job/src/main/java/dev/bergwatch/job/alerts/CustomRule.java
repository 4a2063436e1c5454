package dev.bergwatch.job.alerts;

import java.io.Serializable;

/**
 * A user's rule, as text: compiled programs cannot travel in a job graph.
 *
 * @param when a CEL condition over the event
 * @param message a {@link MessageTemplate}
 */
record CustomRule(Rule rule, String when, String message) implements Serializable {}
