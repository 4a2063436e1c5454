package dev.bergwatch.console.web;

import io.javalin.http.Context;
import org.jdbi.v3.core.Handle;

/** Reads what a request asks for. */
interface Answer<T> {
  T read(Handle handle, Context request, Params params);
}
