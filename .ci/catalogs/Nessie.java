import jakarta.enterprise.inject.spi.Extension;
import java.lang.reflect.Constructor;
import org.projectnessie.jaxrs.ext.VersionStoreImplExtension;
import org.projectnessie.versioned.storage.common.config.StoreConfig;
import org.projectnessie.versioned.storage.common.logic.Logics;
import org.projectnessie.versioned.storage.common.persist.Persist;
import org.projectnessie.versioned.storage.inmemory.InmemoryBackendConfig;
import org.projectnessie.versioned.storage.inmemory.InmemoryBackendFactory;

/** Nessie's REST services over its in-memory store, started as its own JUnit extension does. */
class Nessie {
  public static void main(String[] args) throws Exception {
    System.setProperty("jersey.config.test.container.port", args[0]);
    System.setProperty("jersey.config.test.host", "127.0.0.1");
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
    server.newInstance(VersionStoreImplExtension.forPersist(() -> persist));
    Thread.currentThread().join();
  }
}
