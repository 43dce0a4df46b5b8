mod corpus;
mod harness;
