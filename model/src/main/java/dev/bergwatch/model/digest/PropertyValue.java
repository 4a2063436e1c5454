package dev.bergwatch.model.digest;

import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.policy.Masking;

/** A property's value or, when it is masked, only a salted hash of it. */
public record PropertyValue(String text, boolean masked) {

  static PropertyValue of(String key, String value, boolean masked, String salt) {
    return new PropertyValue(masked ? hash(key, value, salt) : value, masked);
  }

  String shown() {
    return masked ? Masking.MASK : text;
  }

  /** Holds even when the masking settings changed between the two sightings. */
  boolean sameAs(PropertyValue other, String key, String salt) {
    return masked == other.masked
        ? text.equals(other.text)
        : hashed(key, salt).equals(other.hashed(key, salt));
  }

  private String hashed(String key, String salt) {
    return masked ? text : hash(key, text, salt);
  }

  private static String hash(String key, String value, String salt) {
    return Fingerprint.of(salt, key, value).toString();
  }
}
