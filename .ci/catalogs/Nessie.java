import jakarta.enterprise.inject.spi.Extension;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.glassfish.jersey.test.JerseyTest;
import org.projectnessie.jaxrs.ext.PrincipalSecurityContext;
import org.projectnessie.jaxrs.ext.VersionStoreImplExtension;
import org.projectnessie.services.authz.AbstractBatchAccessChecker;
import org.projectnessie.services.authz.AccessContext;
import org.projectnessie.services.authz.ApiContext;
import org.projectnessie.services.authz.BatchAccessChecker;
import org.projectnessie.services.authz.Check;
import org.projectnessie.versioned.storage.common.config.StoreConfig;
import org.projectnessie.versioned.storage.common.logic.Logics;
import org.projectnessie.versioned.storage.common.persist.Persist;
import org.projectnessie.versioned.storage.inmemory.InmemoryBackendConfig;
import org.projectnessie.versioned.storage.inmemory.InmemoryBackendFactory;

/**
 * Nessie's REST services over its in-memory store, started as its own JUnit extension does. The
 * argument names a file which, while it exists, says {@code user NAME} or {@code refuse RIGHT
 * [KEY]} for every request.
 */
class Nessie {
  public static void main(String[] args) throws Exception {
    Persist persist =
        new InmemoryBackendFactory()
            .buildBackend(InmemoryBackendConfig.builder().build())
            .createFactory()
            .newPersist(StoreConfig.Adjustable.empty());
    Logics.repositoryLogic(persist).initialize("main");
    Constructor<?> server =
        Class.forName("org.projectnessie.jaxrs.ext.NessieJaxRsExtension$EnvHolder")
            .getDeclaredConstructor(Extension.class);
    server.setAccessible(true);
    Object started = server.newInstance(VersionStoreImplExtension.forPersist(() -> persist));
    Path access = Path.of(args[0]);
    field(started, "securityContext").set(started, signIn(access));
    Function<AccessContext, BatchAccessChecker> checker = context -> rights(access);
    field(started, "accessChecker").set(started, checker);
    Field jersey = field(started, "jerseyTest");
    // It listens on localhost, on a port of its own choice.
    System.out.println("port " + ((JerseyTest) jersey.get(started)).target().getUri().getPort());
    Thread.currentThread().join();
  }

  static SecurityContext signIn(Path access) {
    return (SecurityContext)
        Proxy.newProxyInstance(
            Nessie.class.getClassLoader(),
            new Class<?>[] {SecurityContext.class},
            (proxy, method, arguments) -> {
              String rule = rule(access);
              String user = rule.startsWith("user ") ? rule.substring("user ".length()) : "";
              return method.invoke(PrincipalSecurityContext.forName(user), arguments);
            });
  }

  static BatchAccessChecker rights(Path access) {
    return new AbstractBatchAccessChecker(ApiContext.apiContext("Nessie", 2)) {
      @Override
      public Map<Check, String> check() {
        String rule = rule(access);
        return getChecks().stream()
            .filter(
                check ->
                    rule.equals("refuse " + check.type())
                        || rule.equals("refuse " + check.type() + " " + check.key()))
            .collect(Collectors.toMap(check -> check, check -> rule));
      }
    };
  }

  static String rule(Path access) {
    try {
      return Files.readString(access);
    } catch (IOException absent) {
      return "";
    }
  }

  static Field field(Object owner, String name) throws NoSuchFieldException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
