package dev.cordon.examples.shop;

import org.springframework.data.repository.CrudRepository;

interface OrderRepository extends CrudRepository<Order, Long> {
    long countByConfirmedFalse();
}
