import jakarta.enterprise.inject.spi.Extension;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import org.glassfish.jersey.test.JerseyTest;
import org.projectnessie.jaxrs.ext.VersionStoreImplExtension;
import org.projectnessie.versioned.storage.common.config.StoreConfig;
import org.projectnessie.versioned.storage.common.logic.Logics;
import org.projectnessie.versioned.storage.common.persist.Persist;
import org.projectnessie.versioned.storage.inmemory.InmemoryBackendConfig;
import org.projectnessie.versioned.storage.inmemory.InmemoryBackendFactory;

/** Nessie's REST services over its in-memory store, started as its own JUnit extension does. */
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
    Field jersey = started.getClass().getDeclaredField("jerseyTest");
    jersey.setAccessible(true);
    // It listens on localhost, on a port of its own choice.
    System.out.println("port " + ((JerseyTest) jersey.get(started)).target().getUri().getPort());
    Thread.currentThread().join();
  }
}
