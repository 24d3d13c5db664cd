package dev.rollcall.controller.traffic;

import java.time.Instant;
import java.util.Optional;

/**
 * What a gateway reported of one try at an instance.
 *
 * @param failure its cause; empty if it succeeded
 * @param millis until a successful answer began
 * @param weight how many tries it stands for
 * @param grain the most that any report now stands for; 1 without sampling
 */
public record Sample(
    Optional<String> failure, long millis, int weight, int grain, Instant began, Instant ended) {}
