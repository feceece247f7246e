package dev.bridle.store;

import dev.bridle.config.StoreSettings;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

final class DatabaseProducer {

    @Produces
    @Singleton
    Database open(StoreSettings settings) {
        return Database.open(settings);
    }

    void close(@Disposes Database database) {
        database.close();
    }
}
