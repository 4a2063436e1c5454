package dev.bergwatch.cli.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.demo.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;

/** A real broker that demands TLS and a SCRAM password, and allows only what an ACL grants. */
final class SecuredBroker implements AutoCloseable {
  private static final String PASSWORD = "test-password";
  private static final String PLAIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  private final Path certificate;
  private final Path passwordFile;
  private final EmbeddedBroker broker;
  private final Admin admin;

  SecuredBroker(Path folder) throws IOException, InterruptedException {
    Path keys = folder.resolve("broker.p12");
    certificate = folder.resolve("broker.pem");
    passwordFile = Files.writeString(folder.resolve("password"), PASSWORD);
    keytool(
        keys, "-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "san=ip:127.0.0.1");
    keytool(keys, "-exportcert", "-rfc", "-file", certificate.toString());
    // PLAIN is for the administrator alone, who has to sign in to create the first SCRAM user.
    broker =
        EmbeddedBroker.start(
            folder.resolve("kafka"),
            Map.of(
                "listener.security.protocol.map",
                "CLIENT:SASL_SSL,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "ssl.keystore.location",
                keys.toString(),
                "ssl.keystore.password",
                PASSWORD,
                "sasl.enabled.mechanisms",
                "PLAIN,SCRAM-SHA-512",
                "listener.name.client.plain.sasl.jaas.config",
                PLAIN + "user_admin=\"" + PASSWORD + "\";",
                "listener.name.client.scram-sha-512.sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required;",
                "authorizer.class.name",
                "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users",
                "User:admin;User:ANONYMOUS"));
    admin =
        Admin.create(
            Map.of(
                "bootstrap.servers",
                broker.bootstrapServers(),
                "security.protocol",
                "SASL_SSL",
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                certificate.toString(),
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                PLAIN + "username=admin password=\"" + PASSWORD + "\";"));
  }

  /** Returns the user's {@code kafka} section, to which settings may be appended. */
  String addUser(String name, List<AclBinding> rights)
      throws ExecutionException, InterruptedException {
    ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
    admin
        .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(name, scram, PASSWORD)))
        .all()
        .get();
    admin.createAcls(rights).all().get();
    // The broker applies both a little after the controller has accepted them, and in order.
    await()
        .until(() -> admin.describeAcls(AclBindingFilter.ANY).values().get().containsAll(rights));
    return """
        kafka:
          bootstrap.servers: %s
          security.protocol: SASL_SSL
          ssl.truststore.type: PEM
          ssl.truststore.location: %s
          sasl.mechanism: SCRAM-SHA-512
          sasl.jaas.config: >-
            org.apache.kafka.common.security.scram.ScramLoginModule required
            username="%s" password="${file:%s}";
        """
        .formatted(broker.bootstrapServers(), certificate, name, passwordFile);
  }

  @Override
  public void close() {
    admin.close();
    broker.close();
  }

  private static void keytool(Path keys, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of(arguments));
    command.addAll(List.of("-keystore", keys.toString(), "-storepass", PASSWORD));
    assertThat(new ProcessBuilder(command).inheritIO().start().waitFor()).as("keytool").isZero();
  }
}
