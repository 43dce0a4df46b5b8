//! What tooltrail, as an agent's host, saves beside a response of its own. The agent is not sent it.

use serde::Serialize;

use crate::json::Json;

/// It is saved in the record's `tooltrail` field.
#[derive(Default, Serialize)]
pub struct HostRemark {
    /// The user rejected the request. If the agent has no option for that, the response itself only
    /// says `cancelled`, as it does after a Stop.
    pub rejected: bool,
    /// The id by which a form's ask names the call that stands for the form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
}

impl HostRemark {
    pub(super) fn read(record: Json<'_>) -> Self {
        let remark = record.get("tooltrail");
        Self { rejected: remark.get("rejected").is_true(), call: remark.get("call").non_blank() }
    }

    pub fn is_empty(&self) -> bool {
        !self.rejected && self.call.is_none()
    }
}
