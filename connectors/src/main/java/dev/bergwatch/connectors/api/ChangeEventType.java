package dev.bergwatch.connectors.api;

import dev.bergwatch.model.event.ChangeEvent;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** Tells Flink how to ship and store a typed event. */
final class ChangeEventType extends TypeInformation<ChangeEvent> {
  static final ChangeEventType INSTANCE = new ChangeEventType();
  private static final long serialVersionUID = 1L;

  private ChangeEventType() {}

  @Override
  public TypeSerializer<ChangeEvent> createSerializer(SerializerConfig config) {
    return new ChangeEventSerializer();
  }

  @Override
  public Class<ChangeEvent> getTypeClass() {
    return ChangeEvent.class;
  }

  @Override
  public boolean isBasicType() {
    return false;
  }

  @Override
  public boolean isTupleType() {
    return false;
  }

  @Override
  public boolean isKeyType() {
    return false;
  }

  @Override
  public int getArity() {
    return 1;
  }

  @Override
  public int getTotalFields() {
    return 1;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof ChangeEventType;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ChangeEventType;
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  @Override
  public String toString() {
    return "ChangeEvent";
  }
}
