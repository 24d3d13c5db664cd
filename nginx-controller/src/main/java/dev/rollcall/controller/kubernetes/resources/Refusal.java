package dev.rollcall.controller.kubernetes.resources;

/** Why a resource is not accepted, as the reason and message of its condition. */
public record Refusal(String reason, String message) {}
