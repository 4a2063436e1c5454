package dev.bergwatch.model.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Random;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.junit.jupiter.api.Test;

class BoundOrderTest {
  @Test
  void decimalsOfAnyWidthAndSignCompareAsNumbers() {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      BigInteger left =
          new BigInteger(random.nextInt(20), random).subtract(BigInteger.valueOf(300));
      BigInteger right =
          new BigInteger(random.nextInt(80), random).subtract(BigInteger.valueOf(300));
      assertThat(compare(BoundOrder.DECIMAL, left.toByteArray(), right.toByteArray()))
          .as("%s and %s", left, right)
          .isEqualTo(left.compareTo(right));
    }
  }

  @Test
  void boundsFromBeforeAPromotionCompareWithLaterOnes() {
    byte[] secondDay = bound(Types.DateType.get(), 1);
    assertThat(compare(BoundOrder.MICROS, secondDay, bound(Types.LongType.get(), 86_399_000_000L)))
        .isOne();
    assertThat(
            compare(BoundOrder.NANOS, secondDay, bound(Types.LongType.get(), 86_400_000_000_000L)))
        .isZero();
    assertThat(
            compare(
                BoundOrder.INTEGER,
                bound(Types.LongType.get(), 0L),
                bound(Types.IntegerType.get(), -1)))
        .isOne();
    assertThat(
            compare(
                BoundOrder.FLOATING,
                bound(Types.FloatType.get(), -1f),
                bound(Types.DoubleType.get(), -2d)))
        .isOne();
  }

  @Test
  void aNanIsNoBound() {
    assertThat(BoundOrder.FLOATING.orders(bound(Types.DoubleType.get(), Double.NaN), 0, 8))
        .isFalse();
  }

  private static int compare(BoundOrder order, byte[] left, byte[] right) {
    return Integer.signum(order.compare(left, 0, left.length, right));
  }

  private static byte[] bound(Type type, Object value) {
    return ByteBuffers.toByteArray(Conversions.toByteBuffer(type, value));
  }
}
