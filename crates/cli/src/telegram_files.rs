//! The files in which the Telegram bridge keeps its pairing, what the chat has been told, and what it
//! is still to be told.

use std::path::PathBuf;

use tooltrail_machine::Environment;
use tooltrail_store::files::{JsonFile, private};
use tooltrail_telegram::{ChatState, Pairing, SavedQueue, Storage, StorageError};

const FORMAT_VERSION: u32 = 1;

pub struct TelegramFiles {
    pub pairing: JsonFile,
    chat_state: JsonFile,
    queue: JsonFile,
    lock: PathBuf,
}

impl TelegramFiles {
    pub fn new(environment: &Environment) -> Self {
        let secret_file = |name: &str| JsonFile {
            path: environment.app_dirs.data.join(name),
            version: FORMAT_VERSION,
            is_secret: true,
        };
        Self {
            pairing: secret_file("telegram.json"),
            chat_state: secret_file("telegram-chat.json"),
            queue: secret_file("telegram-queue.json"),
            lock: environment.app_dirs.state.join("telegram.lock"),
        }
    }
}

impl Storage for TelegramFiles {
    fn pairing(&self) -> Result<Option<Pairing>, StorageError> {
        Ok(self.pairing.load()?)
    }

    fn save_pairing(&self, pairing: &Pairing) -> Result<(), StorageError> {
        Ok(self.pairing.save(pairing)?)
    }

    fn chat_state(&self) -> Result<ChatState, StorageError> {
        Ok(self.chat_state.load()?.unwrap_or_default())
    }

    fn save_chat_state(&self, state: &ChatState) -> Result<(), StorageError> {
        Ok(self.chat_state.save(state)?)
    }

    fn queue(&self) -> Result<SavedQueue, StorageError> {
        Ok(self.queue.load()?.unwrap_or_default())
    }

    fn save_queue(&self, queue: &SavedQueue) -> Result<(), StorageError> {
        Ok(self.queue.save(queue)?)
    }

    fn try_lock(&self) -> Result<Option<Box<dyn Send>>, StorageError> {
        match private::try_lock(&self.lock) {
            Some(file) => Ok(Some(Box::new(file))),
            None => Ok(None),
        }
    }
}
